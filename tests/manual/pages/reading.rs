let text: &str = given();
