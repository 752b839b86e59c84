"""Files and frames in, a checked Sample out."""
