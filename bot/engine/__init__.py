"""What every use case stands on: commands, requests, replies, the context and the runner."""
