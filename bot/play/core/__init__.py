"""What every use case stands on: requests, replies, the context, the game protocol and the runner."""
