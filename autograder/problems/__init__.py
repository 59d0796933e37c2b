"""An instructor's own MDP, and questions on it.

spec         the keys of a problem, as pydantic models
numbers      numbers as typed, named numbers and ranges
load         from a file, an id or a spec to a `Problem`
listed, grid, spreadsheet, gym    the four ways to write one
describe     a problem and its solution as blocks of a document
exercise     the keys of a problem with questions
sheet        those questions as a sheet, worked by `planning_parts` and `learning_parts`
"""
