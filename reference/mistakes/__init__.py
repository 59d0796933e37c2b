"""What students get wrong. Each mistake is the reference with one step replaced, and advice.

`catalogue` lists them all. Right work is graded without loading it.
"""

from reference.mistakes.model import Form, Mistake

__all__ = ["Form", "Mistake"]
