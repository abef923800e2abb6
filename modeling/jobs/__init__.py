"""What workers do. These modules may import the learning libraries, so nothing imports them at start-up."""
