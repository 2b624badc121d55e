"""What both devices and all interfaces share: dtypes, views, scalars and the output rule."""
