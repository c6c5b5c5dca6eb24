from coir.cli import main

main(prog_name="coir")
