"""What `setup.sh` and `run_autograder` run, on Gradescope's layout."""
