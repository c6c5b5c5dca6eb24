"""Sound decoding with libsndfile (the package soundfile), and resampling with soxr."""
