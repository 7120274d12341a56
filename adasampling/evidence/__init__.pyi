from ._annotations import Annotations as Annotations
from ._features import Features as Features
from ._human import human as human
from ._network import Network as Network
from ._protocol import Evidence as Evidence
