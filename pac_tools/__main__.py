from pac_tools.cli import main

main(prog_name="pac")
