/* Shows that the static library links into a C program, and that its constructors run without an engine. */

#include <stdint.h>
#include <stdio.h>

/* A GDExtensionInitializationFunction. A port takes the real types from Godot's gdextension_interface.h. */
typedef uint8_t Entry(void *get_proc_address, void *library, void *initialization);
Entry luny_static_init;

int main(void) {
    Entry *volatile entry = luny_static_init;
    puts("luny_static_init is linked into a C program.");
    return entry == NULL;
}
