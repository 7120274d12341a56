from ._labels import relabel as relabel
from ._labels import transfer as transfer
from ._ranking import prioritize as prioritize
from ._ranking import screen as screen
