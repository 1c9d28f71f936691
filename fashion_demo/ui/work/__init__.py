"""What a stylist does to her items, looks and captions. The page, the endpoints and the downloads all call these."""
