"""Who is here, what they may do, and what they have stored."""
