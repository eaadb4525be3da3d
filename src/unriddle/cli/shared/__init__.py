"""What the commands share: options, input, output, progress bars and pictures."""
