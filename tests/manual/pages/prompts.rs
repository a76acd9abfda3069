let message: String = given();
