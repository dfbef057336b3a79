"""AMI and ICSI, in the NITE XML Toolkit's stand-off format."""
