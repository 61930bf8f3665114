from simulation.compiled import use_build

use_build()
