#!/usr/bin/env python3
"""Writes the WAV files in this folder. It needs only Python 3, and gives the same files every time."""

import math
import random
import struct
import wave
from pathlib import Path

EFFECT_RATE = 22050
MUSIC_RATE = 11025
BEAT = 0.2
NOISE = random.Random(1)


def sine(phase):
    return math.sin(phase * math.tau)


def bell(phase):
    return 0.8 * sine(phase) + 0.2 * sine(3 * phase)


def reed(phase):
    return 0.6 * sine(phase) + 0.3 * sine(2 * phase) + 0.2 * sine(3 * phase) + 0.1 * sine(5 * phase)


def noise(_phase):
    return NOISE.uniform(-1, 1)


def note(shape, pitch, seconds, volume, at=0.0, glide=0):
    """A note that fades out. `pitch` is a MIDI number, and it slides by `glide` semitones."""
    return shape, pitch, seconds, volume, at, glide


def run(shape, pitches, step, seconds, volume, at=0.0):
    return [note(shape, pitch, seconds, volume, at + i * step) for i, pitch in enumerate(pitches)]


def music():
    chords = [(57, 60, 64, 69), (53, 57, 60, 65), (50, 57, 62, 65), (52, 56, 59, 64)]
    tunes = [(81, 79, 76, 72), (77, 76, 72, 69), (74, 77, 81, 77), (76, 71, 68, 71)]
    notes = []
    for bar, (chord, tune) in enumerate(zip(chords, tunes)):
        at = bar * 16 * BEAT
        notes += run(bell, [chord[i] for i in (0, 2, 3, 2, 1, 2, 3, 2) * 2], BEAT, 0.35, 0.06, at)
        notes += run(reed, [chord[0] - 12] * 8, 2 * BEAT, 0.4, 0.11, at)
        notes += run(sine, tune, 4 * BEAT, 1.3, 0.09, at)
        notes += [note(sine, 48, 0.14, 0.2, at + i * 4 * BEAT, glide=-22) for i in range(4)]
        notes += run(noise, [0] * 4, 4 * BEAT, 0.05, 0.03, at + 2 * BEAT)
    return notes


EFFECTS = {
    "shot": [note(bell, 84, 0.08, 0.09, glide=-14)],
    "pop": [note(sine, 64, 0.09, 0.16, glide=-20), note(noise, 0, 0.04, 0.05)],
    "gem": run(sine, (88, 95), 0.035, 0.09, 0.09),
    "hurt": [note(reed, 52, 0.25, 0.4, glide=-14), note(noise, 0, 0.12, 0.2)],
    "pulse": [note(sine, 60, 0.4, 0.35, glide=-26), note(noise, 0, 0.25, 0.06)],
    "roar": [note(reed, 40, 0.9, 0.35, glide=-7), note(reed, 41, 0.9, 0.3, glide=-9)],
    "fanfare": run(bell, (69, 73, 76, 81), 0.08, 0.35, 0.22),
    "defeat": run(reed, (64, 60, 57, 45), 0.2, 0.5, 0.25),
    "choose": run(bell, (76, 83), 0.05, 0.12, 0.2),
    "jump": [note(bell, 62, 0.15, 0.22, glide=14)],
    "coin": run(bell, (83, 88), 0.06, 0.2, 0.18),
}


def write(name, notes, rate, seconds):
    """Notes that outlast `seconds` wrap round to the start, so that a loop has no seam."""
    samples = [0.0] * round(seconds * rate)
    for shape, pitch, length, volume, at, glide in notes:
        phase, count = 0.0, int(length * rate)
        for i in range(count):
            phase += 440 * 2 ** ((pitch + glide * i / count - 69) / 12) / rate
            envelope = min(1, i / (0.004 * rate)) * (1 - i / count) ** 2
            samples[(int(at * rate) + i) % len(samples)] += shape(phase) * volume * envelope
    with wave.open(str(Path(__file__).with_name(f"{name}.wav")), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(sample * 32767)) for sample in samples))


for name, notes in EFFECTS.items():
    write(name, notes, EFFECT_RATE, max(at + seconds for _, _, seconds, _, at, _ in notes))
write("music", music(), MUSIC_RATE, 64 * BEAT)
