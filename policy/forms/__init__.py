"""The workbench's forms. They give values as the YAML holds them, and leave the last word to the compiler."""
