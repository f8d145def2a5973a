SECRET_KEY = "for tests only"
