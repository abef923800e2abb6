"""What stands between the web server and Django, so that no client can hold up the rest.

Every request has a thread, which costs little while it waits. To run Django it needs one of a few turns, and
it gives that turn up whenever it waits for its client.
"""
