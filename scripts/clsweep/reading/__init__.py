"""Reads result files of every version into the model, and says what is wrong with a bad one."""
