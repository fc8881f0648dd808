import gzip

from scopa.web import FILES


def test_the_whole_client_is_under_200_kb_compressed():
    sizes = [len(gzip.compress(file.read_bytes())) for file in FILES.iterdir()]
    assert 0 < sum(sizes) < 200_000
