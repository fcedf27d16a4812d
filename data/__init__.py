"""The bundled pages and their labels."""
