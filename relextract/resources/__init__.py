"""What every stage may need: errors, the cache, safe writes, downloads and pretrained models."""
