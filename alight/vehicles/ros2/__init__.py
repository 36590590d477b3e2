"""Any ROS 2 vehicle that publishes odometry and follows velocity commands."""
