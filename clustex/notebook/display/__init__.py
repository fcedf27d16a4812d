"""What both widgets are drawn with: markup, the panes that show it, and shared controls."""
