"""Words from Parakeet: decoding its transducer."""
