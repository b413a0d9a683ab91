"""The methods: arrays in, arrays out, and no Django."""
