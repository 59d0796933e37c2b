"""From an assignment to the files that are uploaded and handed out.

build       the steps of `mdpgrade build`
autograder_zip, kit, papers    what goes into each file
modules     which of our modules the kit needs
roster      the students' emails, from a CSV
archive     reproducible zips
output      putting the files in place: all or none, and never over someone else's
"""
