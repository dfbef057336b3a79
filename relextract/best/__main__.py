from relextract.baselines.selector.__main__ import command

if __name__ == "__main__":
    command()
