"""`python -m symbolic_st` is the command `symbolic-st`."""

from symbolic_st.cli.main import main

if __name__ == "__main__":
    main()
