"""The reference: a PlantCV threshold-and-watershed counter, tuned on the frames it is then timed on.

Runs in PlantCV's own environment. Takes a folder of frames named N_SUN_EARTH.jpg, and prints JSON.
"""

import itertools
import json
import sys
import time
from pathlib import Path

import cv2
import numpy as np
from plantcv import plantcv as pcv


def count(picture, empty, threshold, distance):
    difference = np.max(
        [cv2.absdiff(pcv.rgb2gray_lab(picture, channel), empty[channel]) for channel in "ab"], axis=0
    )
    mask = pcv.threshold.binary(pcv.gaussian_blur(difference, (5, 5)), threshold)
    if not mask.any():
        return 0, 0
    labels = pcv.watershed_segmentation(picture, pcv.fill_holes(pcv.fill(mask, 150)), distance)
    yellowness = pcv.rgb2gray_lab(picture, "b")
    suns = [yellowness[labels == label].mean() > 143 for label in range(1, labels.max() + 1)]
    pcv.outputs.clear()
    return sum(suns), len(suns) - sum(suns)


def main():
    cv2.setNumThreads(1)
    folder = Path(sys.argv[1])
    bare = cv2.imread(str(folder / "empty.jpg"))
    empty = {channel: pcv.rgb2gray_lab(bare, channel) for channel in "ab"}
    frames = [
        (cv2.imread(str(path)), tuple(map(int, path.stem.split("_")[1:])))
        for path in sorted(folder.glob("*_*.jpg"))
    ]

    def right(tuning):
        return sum(count(picture, empty, *tuning) == truth for picture, truth in frames)

    best = max(itertools.product((8, 12, 16), (12, 18, 24)), key=right)
    times = []
    for picture, _ in frames:
        began = time.process_time()
        count(picture, empty, *best)
        times.append(time.process_time() - began)
    print(
        json.dumps(
            {"seconds": float(np.median(times)), "right": int(right(best)), "version": pcv.__version__}
        )
    )


if __name__ == "__main__":
    main()
