import gzip
import numpy as np


def read_idx(path):
    def load(p):
        data = (gzip.open if p.suffix == ".gz" else open)(p, "rb").read()
        shape = np.frombuffer(data, ">u4", data[3], 4)
        return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(shape).copy()

    return load(path), load(
        path.with_name(path.name.replace("images", "labels").replace("idx3", "idx1"))
    )
