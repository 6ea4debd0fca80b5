"""The tabs. Each shows the one Project, and none calls another."""
