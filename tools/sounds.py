"""Synthesise the sound effects into bot/features/sound as Ogg Opus. Requires the `art` extra."""

from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

import bot.features.sound
from bot.features.sound.clips import CARD_CLIPS, TRUMPET_CLIP

Waveform = NDArray[np.float64]

SAMPLE_RATE_HZ = 48_000
OUTPUT_DIRECTORY = Path(bot.features.sound.__file__).parent
CARD_PEAK_DBFS, TRUMPET_PEAK_DBFS = -16, -15  # Both are quieter than speech in a voice channel.
FANFARE_NOTES = (  # Frequency in Hz, start and duration in seconds, and amplitude. Bugle notes, rising to the fifth.
    (466.16, 0.00, 0.20, 0.85),
    (349.23, 0.27, 0.07, 0.70),
    (466.16, 0.38, 0.07, 0.75),
    (587.33, 0.50, 0.16, 0.90),
    (466.16, 0.73, 0.08, 0.75),
    (698.46, 0.86, 0.50, 1.00),
)


def compute_sample_times(seconds: float) -> Waveform:
    return np.arange(round(seconds * SAMPLE_RATE_HZ)) / SAMPLE_RATE_HZ


def compute_fade_in(t: Waveform, seconds: float) -> Waveform:
    """Return an envelope over times `t` that rises from 0 to 1 in `seconds`, smoothly to avoid clicks."""
    return np.sin(np.clip(t / seconds, 0, 1) * np.pi / 2) ** 2


def generate_band_noise(rng: np.random.Generator, sample_count: int, low_hz: float, high_hz: float) -> Waveform:
    """Return unit-variance noise band-limited to `low_hz`..`high_hz`, with a gradual roll-off on each side."""
    frequency_hz = np.fft.rfftfreq(sample_count, 1 / SAMPLE_RATE_HZ)
    frequency_response = (
        frequency_hz**2 / np.hypot(frequency_hz**2, low_hz**2) / np.hypot(1, (frequency_hz / high_hz) ** 3)
    )
    wave = np.fft.irfft(np.fft.rfft(rng.standard_normal(sample_count)) * frequency_response, sample_count)
    return wave / wave.std()


def synthesise_card_sound(seed: int) -> Waveform:
    """Return the sound of a card sliding over felt and landing. `seed` varies its pitch and timing."""
    rng, t = np.random.default_rng(seed), compute_sample_times(0.15)
    pitch_scale, landing_time = rng.uniform(0.85, 1.15), rng.uniform(0.03, 0.045)
    time_since_landing = np.maximum(t - landing_time, 0)
    slide = (
        generate_band_noise(rng, len(t), 1200 * pitch_scale, 4000 * pitch_scale)
        * compute_fade_in(t, landing_time)
        * np.exp(-time_since_landing / 0.02)
    )
    impact = generate_band_noise(rng, len(t), 300 * pitch_scale, 1700 * pitch_scale) * np.exp(
        -time_since_landing / 0.011
    )
    resonance = np.sin(2 * np.pi * 170 * pitch_scale * time_since_landing) * np.exp(-time_since_landing / 0.018)
    return 0.16 * slide + compute_fade_in(time_since_landing, 0.002) * (impact + 1.1 * resonance)


def synthesise_brass_note(rng: np.random.Generator, frequency_hz: float, seconds: float, amplitude: float) -> Waveform:
    """Return one brass note: the pitch glides up to `frequency_hz`, and harmonics grow with amplitude."""
    release = 0.04 + seconds * 0.2
    t = compute_sample_times(seconds + release)
    envelope = (
        amplitude * compute_fade_in(t, 0.028) * compute_fade_in(t[::-1], release) * (0.85 + 0.15 * np.exp(-t / 0.08))
    )
    vibrato = 0.004 * np.sin(2 * np.pi * 5.6 * t) * compute_fade_in(t - 0.15, 0.25)
    pitch = frequency_hz * (1 - 0.03 * np.exp(-t / 0.016) + vibrato + 0.0008 * generate_band_noise(rng, len(t), 5, 40))
    phase = 2 * np.pi * np.cumsum(pitch) / SAMPLE_RATE_HZ
    wave = 0.006 * envelope * generate_band_noise(rng, len(t), 900, 3000)
    for harmonic in range(1, int(9000 / frequency_hz)):
        overtone = harmonic * frequency_hz
        harmonic_gain = overtone / np.hypot(overtone, 1000) / np.hypot(1, (overtone / 1700) ** 2.2)
        wave += (
            harmonic_gain
            * envelope ** (1 + 0.3 * (harmonic - 1))
            * np.sin(harmonic * phase + rng.uniform(0, 2 * np.pi))
        )
    return wave


def synthesise_fanfare() -> Waveform:
    rng = np.random.default_rng(0)
    dry = np.zeros_like(compute_sample_times(2.0))
    for frequency_hz, start, seconds, amplitude in FANFARE_NOTES:
        note, start_sample = synthesise_brass_note(rng, frequency_hz, seconds, amplitude), round(start * SAMPLE_RATE_HZ)
        dry[start_sample : start_sample + len(note)] += note
    t = compute_sample_times(0.8)
    impulse_response = (
        generate_band_noise(rng, len(t), 200, 3000) * compute_fade_in(t - 0.015, 0.01) * np.exp(-t / 0.14)
    )
    fft_size = len(dry) + len(impulse_response)
    reverb = np.fft.irfft(np.fft.rfft(dry, fft_size) * np.fft.rfft(impulse_response, fft_size))[: len(dry)]
    return dry + 0.3 * reverb * dry.std() / reverb.std()


def save_opus_clip(name: str, wave: Waveform, peak_dbfs: float) -> None:
    """Save `wave` as 48 kHz stereo Opus in 20 ms frames, which the bot can send without transcoding."""
    wave = wave * compute_fade_in(compute_sample_times(len(wave) / SAMPLE_RATE_HZ)[::-1], 0.03)
    wave *= 10 ** (peak_dbfs / 20) / np.abs(wave).max()
    frame = av.AudioFrame.from_ndarray(np.repeat(wave, 2).astype(np.float32)[None], format="flt", layout="stereo")
    frame.sample_rate, frame.pts = SAMPLE_RATE_HZ, 0
    with av.open(str(OUTPUT_DIRECTORY / f"{name}.ogg"), "w", format="ogg", options={"fflags": "+bitexact"}) as file:
        stream = file.add_stream(
            "libopus", SAMPLE_RATE_HZ, {"frame_duration": "20", "b": "64k"}, layout="stereo", format="flt"
        )
        file.mux([*stream.encode(frame), *stream.encode(None)])


def main() -> None:
    save_opus_clip(TRUMPET_CLIP, synthesise_fanfare(), TRUMPET_PEAK_DBFS)
    for seed, name in enumerate(CARD_CLIPS):
        save_opus_clip(name, synthesise_card_sound(seed), CARD_PEAK_DBFS)


if __name__ == "__main__":
    main()
