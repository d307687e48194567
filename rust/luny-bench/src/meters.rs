use godot::prelude::*;

/// Readings that Godot's release builds do not offer.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
struct BenchMeters;

#[godot_api]
impl BenchMeters {
    /// The processor time that this thread has used, in nanoseconds.
    #[func]
    fn thread_time() -> i64 {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the pointer is to a live `timespec`.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
        time.tv_sec * 1_000_000_000 + time.tv_nsec
    }

    /// The bytes that Godot and all extensions hold, with the allocator's overhead.
    ///
    /// It first merges the free blocks, so that no side starts on a heap that the last one left in pieces.
    #[func]
    fn heap_size() -> i64 {
        // SAFETY: neither function has a precondition.
        let heap = unsafe {
            libc::malloc_trim(0);
            libc::mallinfo2()
        };
        (heap.uordblks + heap.hblkhd) as i64
    }
}
