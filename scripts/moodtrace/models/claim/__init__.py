"""The primary claim: that behaviour adds to what is known without it."""
