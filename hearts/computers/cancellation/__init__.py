"""Computer players for Cancellation, where duplicate cards cancel and one trick can hold both queens of spades."""
