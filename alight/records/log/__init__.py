"""The flight log: an MCAP file of JSON messages."""
