from fixmine.syntax.languages.c import SCANNER
from fixmine.syntax.outline import Language

LANGUAGE = Language("cpp", SCANNER.parse)
