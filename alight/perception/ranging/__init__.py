"""From range readings to what is known of the space around the vehicle."""
