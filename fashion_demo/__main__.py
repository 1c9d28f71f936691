"""`python -m fashion_demo`, which launchers such as `accelerate launch -m` need."""

from fashion_demo.cli import main

main()
