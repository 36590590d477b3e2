"""Pictures that were saved earlier: videos, photos, ROS bags and flight logs."""
