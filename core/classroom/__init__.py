"""What a class shares: who may enter, the queue for the model, and the token caps."""
