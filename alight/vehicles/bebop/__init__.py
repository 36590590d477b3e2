"""The Parrot Bebop and Bebop 2, on pyparrot."""
