import io
import os
import random

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from wearable.errors import WearableError
from wearable.media.frames import JpegFrame
from wearable.media.photos import NotAPhoto, read_photo

pillow_heif.register_heif_opener()


@pytest.fixture
def portrait(faces):
    return Image.fromarray(cv2.resize(faces["f_white"], (192, 256))[..., ::-1])


@pytest.fixture
def reread(tmp_path):
    def reread(image, format, **options):
        path = tmp_path / "Zoë's 照片.TXT"  # the name must not matter
        image.save(path, format, **options)
        return read_photo(path)

    return reread


def assert_shows(photo, image):
    expected = np.asarray(image.convert("RGB"))[..., ::-1]
    assert photo.picture.dtype == np.uint8 and photo.picture.shape == expected.shape
    assert cv2.absdiff(photo.picture, expected).mean() < 4 and photo.scale == 1


FORMS = """JPEG:RGB JPEG:L JPEG:CMYK PNG:RGBA PNG:LA PNG:P PNG:1 WEBP:RGB WEBP:RGBA HEIF:RGB
AVIF:RGB TIFF:CMYK GIF:P BMP:RGB PPM:L JPEG2000:RGB"""


@pytest.mark.parametrize("form", FORMS.split())
def test_everyday_forms(reread, portrait, form):
    format, mode = form.split(":")
    assert_shows(reread(portrait.convert(mode), format), portrait.convert(mode))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize(
    ("tag", "stored"),
    [
        (2, "FLIP_LEFT_RIGHT"),
        (3, "ROTATE_180"),
        (6, "ROTATE_90"),
        (7, "TRANSVERSE"),
        (8, "ROTATE_270"),
    ],
)
def test_the_rotation_tag_is_applied_once(reread, portrait, format, tag, stored):
    exif = Image.Exif()
    exif[0x0112] = tag
    small = portrait.resize((96, 128))
    options = {"exif": exif} if format == "TIFF" else {"exif": exif.tobytes(), "quality": 95}
    photo = reread(small.transpose(Image.Transpose[stored]), format, **options)
    assert_shows(photo, small)


@pytest.mark.filterwarnings("ignore")
def test_damaged_metadata_does_not_cost_the_photo(reread, portrait):
    assert_shows(reread(portrait, "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7fjunk"), portrait)


@pytest.mark.parametrize(
    ("format", "kind", "white"),
    [
        ("PNG", "<u2", 65535),
        ("TIFF", ">u2", 65535),
        ("TIFF", "<u2", 4095),
        ("PPM", "<i4", 65535),
        ("TIFF", "<f4", 1),
    ],
)
def test_deep_greyscale_is_rescaled_and_not_clipped(reread, portrait, format, kind, white):
    grey = portrait.convert("L")
    deep = (np.asarray(grey) / 255 * white).astype(kind)
    assert_shows(reread(Image.fromarray(deep), format), grey)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
def test_sixteen_bit_colour(portrait, tmp_path, suffix):
    path = tmp_path / f"deep{suffix}"
    cv2.imwrite(str(path), np.asarray(portrait)[..., ::-1].astype(np.uint16) * 257)
    assert_shows(read_photo(path), portrait)


def test_what_is_transparent_is_not_seen(reread, portrait):
    portrait.putalpha(0)
    assert (reread(portrait, "PNG").picture == 255).all()


def test_a_photo_and_a_frame_of_the_same_jpeg_are_the_same(portrait, tmp_path):
    portrait.save(path := tmp_path / "a.jpg")
    frame = JpegFrame(0, portrait.size, path.read_bytes())
    assert cv2.absdiff(read_photo(path).picture, frame.picture()).max() <= 1


@pytest.mark.parametrize(
    ("format", "size", "shape", "scale"),
    [
        ("JPEG", (8000, 6000), (1500, 2000), 4),
        ("JPEG", (9000, 2000), (1000, 4500), 2),  # a panorama keeps its height
        ("BMP", (4000, 2000), (1000, 2000), 2),
        ("PNG", (40000, 1), (1, 8000), 5),
    ],
)
def test_a_huge_photo_is_shrunk_and_says_by_how_much(reread, format, size, shape, scale):
    photo = reread(Image.new("L", size), format)
    assert (photo.picture.shape[:2], photo.scale) == (shape, scale)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF"])
@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_is_named_and_gives_no_traceback(portrait, tmp_path, format):
    portrait.resize((96, 128)).save(whole := io.BytesIO(), format)
    whole, path, rng = whole.getvalue(), tmp_path / "bad", random.Random(0)
    for length in 0, 20, len(whole) * 2 // 3:
        path.write_bytes(whole[:length])
        with pytest.raises(WearableError, match=f"^{path}: "):
            read_photo(path)
    for at in rng.sample(range(300), 15):
        path.write_bytes(whole[:at] + rng.randbytes(1) + whole[at + 1 :])
        try:
            assert read_photo(path).picture.shape[2] == 3
        except WearableError as error:
            assert str(error).startswith(f"{path}: ")


@pytest.mark.parametrize("junk", [b"\0\0\0\1Bud1", b"%!PS-Adobe-3.0 EPSF-3.0", b"\0\0\1\xb3"])
def test_junk_is_not_a_photo_whatever_its_name(tmp_path, junk):
    (path := tmp_path / "a.jpg").write_bytes(junk + b"\x10" * 500)
    with pytest.raises(NotAPhoto):
        read_photo(path)


def test_what_is_no_file_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in ("pipe", "a pipe"), (".", "a folder"), ("absent", "No such file"):
        with pytest.raises(WearableError, match=cause):
            read_photo(tmp_path / name)
