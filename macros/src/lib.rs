//! Derives that stop the build when a contract and its consumers drift apart.
