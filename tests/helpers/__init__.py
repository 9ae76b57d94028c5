"""Small builders that the tests share."""
