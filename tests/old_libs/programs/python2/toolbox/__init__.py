from shapes import half
import random
